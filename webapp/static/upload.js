// Sends the upload form to the API, showing how far it has got, and opens the new dataset's page.
(() => {
  const form = document.getElementById("upload");
  const [picker, chosen, problem, sending, send, stop] = ["files", "chosen", "problem", "sending", "send", "stop"].map(
    (id) => document.getElementById(id),
  );
  const invitation = chosen.textContent;

  function inWords(bytes) {
    const power = Math.min(3, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
    return `${(bytes / 1024 ** power).toFixed(power ? 1 : 0)} ${["bytes", "KiB", "MiB", "GiB"][power]}`;
  }

  function chosenBytes() {
    return [...picker.files].reduce((sum, file) => sum + file.size, 0);
  }

  function showProblem(text) {
    problem.textContent = text;
    problem.hidden = !text;
  }

  function showChoice() {
    const count = picker.files.length;
    chosen.textContent = count ? `${count} ${count === 1 ? "file" : "files"}, ${inWords(chosenBytes())}` : invitation;
    showProblem("");
  }

  function showProgress({ loaded, total }) {
    sending.querySelector("progress").value = loaded / total;
    sending.querySelector("p").textContent = `${inWords(loaded)} of ${inWords(total)} sent`;
  }

  function askBeforeLeaving(event) {
    event.preventDefault();
  }

  function setBusy(busy) {
    sending.hidden = stop.hidden = !busy;
    send.disabled = picker.disabled = busy;
    if (busy) addEventListener("beforeunload", askBeforeLeaving);
    else removeEventListener("beforeunload", askBeforeLeaving);
  }

  function finish({ status, response }) {
    if (status === 201) {
      removeEventListener("beforeunload", askBeforeLeaving);
      location.replace(`${form.dataset.pages}${response.id}/`);
      return;
    }
    setBusy(false);
    if (status === 401) showProblem("You have been signed out. Sign in again, then upload.");
    else if (response) showProblem(Object.values(response).flat().join(" "));
    else showProblem(`The upload failed (${status ? `HTTP ${status}` : "the connection broke"}). Nothing was kept.`);
  }

  function upload(event) {
    event.preventDefault();
    if (chosenBytes() > Number(form.dataset.mostBytes)) {
      showProblem(form.dataset.tooLarge);
      return;
    }
    const request = new XMLHttpRequest();
    request.open("POST", form.action);
    request.responseType = "json";
    request.upload.onprogress = showProgress;
    request.onload = request.onerror = () => finish(request);
    request.onabort = () => setBusy(false);
    stop.onclick = () => request.abort();
    request.send(new FormData(form));
    showProblem("");
    showProgress({ loaded: 0, total: chosenBytes() || 1 });
    setBusy(true);
  }

  form.addEventListener("submit", upload);
  picker.addEventListener("change", showChoice);
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    if (picker.disabled) return;
    picker.files = event.dataTransfer.files;
    showChoice();
  });
})();
