/**
 * Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {(Node | string)[]} children
 */
export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/** @param {string} text @param {() => unknown} press @param {string} className */
export function button(text, press, className = "") {
  const node = element("button", `km-here-button ${className}`, text);
  node.type = "button";
  node.addEventListener("click", press);
  return node;
}
