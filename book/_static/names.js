/** Mends what axe-core finds in the theme's own markup. */
document.addEventListener("DOMContentLoaded", () => {
  const logo = document.querySelector(".navbar-brand")?.parentElement;
  if (logo) Object.assign(logo, { role: "navigation", ariaLabel: "Home" });
  // A control's name must hold all of its text, or it cannot be called for by voice.
  for (const control of document.querySelectorAll(".search-button-field, details.hide > summary")) {
    control.ariaLabel = null;
  }
  for (const icon of document.querySelectorAll(".theme-switch")) {
    icon.removeAttribute("title");
    icon.removeAttribute("aria-labelledby");
    icon.querySelector("title")?.remove();
    icon.ariaHidden = "true";
  }
});
