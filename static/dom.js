/**
 * The element that the page is known to hold.
 * @template {Element} T
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function find(root, selector, type) {
  const element = root.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`The page has no ${selector}`);
  return element;
}

/**
 * Fetches a page and picks an element from it.
 * @param {string} address
 * @param {string} selector
 * @param {RequestInit} [options]
 * @returns {Promise<Element | null>} null if the page did not come, or is not ours
 */
export async function fetchElement(address, selector, options) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), 15000);
  try {
    const response = await fetch(address, { ...options, signal: patience.signal });
    return new DOMParser().parseFromString(await response.text(), "text/html").querySelector(selector);
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}
