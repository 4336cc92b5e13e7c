/** A key presses the control that names it in `data-key`. */
addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("input:not([type=checkbox]), textarea, select")) return;
  const control = /** @type {HTMLElement | null} */ (document.querySelector(`[data-key="${CSS.escape(event.key)}"]`));
  if (!control) return;
  event.preventDefault();
  control.click();
  /** @type {HTMLElement | null | undefined} */ (control.closest("details[open]")?.querySelector("input"))?.focus();
});
