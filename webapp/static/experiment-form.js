// Shows the parts of the experiment form that the current choices call for.
(() => {
  const form = document.querySelector("#experiment-form");

  // data-when="split=given" shows an element while the form would send that value.
  function showWhatApplies() {
    const values = new FormData(form);
    for (const part of form.querySelectorAll("[data-when]")) {
      const [name, value] = part.dataset.when.split("=");
      part.hidden = !values.getAll(name).includes(value);
    }
  }

  form.addEventListener("change", showWhatApplies);
  window.addEventListener("pageshow", showWhatApplies);
  showWhatApplies();

  const dataset = document.querySelector("#dataset");
  dataset.addEventListener("change", () => dataset.form.submit());
})();
