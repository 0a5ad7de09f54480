// Stock Ink styles every piece of every text again, for each measurement and each frame.
import squash from 'stock';

const known = new WeakMap();

/** Everything that a node's text depends on. A Text that renders again gets a new transform. */
function ingredientsOf(node, found = []) {
  for (const child of node.childNodes) {
    if (child.nodeName === '#text') found.push(child.nodeValue);
    else ingredientsOf(child, found).push(child.childNodes.length, child.internal_transform);
  }
  return found;
}

export default function squashTextNodes(node) {
  const ingredients = ingredientsOf(node);
  const last = known.get(node);
  if (
    last?.ingredients.length === ingredients.length &&
    ingredients.every((one, index) => one === last.ingredients[index])
  )
    return last.text;
  const text = squash(node);
  known.set(node, { ingredients, text });
  return text;
}
