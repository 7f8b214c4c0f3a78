export const byId = (id) => document.getElementById(id);

/** Build an element. A string among its children is always text, never markup. */
export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

export function paint(node, colour) {
  if (colour) node.style.setProperty("--colour", colour);
  return node;
}
