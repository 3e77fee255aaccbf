// Lets a list's ticked rows be compared once there are any, and ticks a whole page at once.
(() => {
  const form = document.querySelector("#picked");
  if (!form) return;
  const boxes = () => [...document.querySelectorAll("input[form=picked]")];

  function showCount() {
    const count = boxes().filter((box) => box.checked).length;
    const button = form.querySelector("button");
    button.disabled = count === 0;
    button.classList.toggle("primary", count > 0);
    button.textContent = count ? `Compare the ${count} ticked` : "Compare the ticked";
  }

  document.addEventListener("change", ({ target }) => {
    if (target.id === "pick-all") for (const box of boxes()) box.checked = target.checked;
    showCount();
  });
  document.addEventListener("htmx:afterSettle", showCount);
  window.addEventListener("pageshow", showCount);
  showCount();
})();
