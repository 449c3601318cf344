/** A foreign page could lay its own picture over ours, and have a visitor click through it. So a frame only reads. */
export const IS_FRAMED = window.top !== window.self;

/**
 * Not relative to the document, whose address may hold the token, which fetch refuses.
 * @param {string} path
 */
export const addressOf = path => new URL(`api/${path}`, location.origin + location.pathname);

/**
 * Throws the gateway's own words if it refuses.
 * @param {string} route
 * @param {Record<string, string> | string[][]} parameters
 * @param {AbortSignal | null} signal
 */
export const ask = (route, parameters, signal) => call(`${route}?${new URLSearchParams(parameters)}`, { signal });

/**
 * The JSON of a route of /api/v1.
 * @param {string} route
 * @param {Record<string, string> | string[][]} parameters
 * @param {AbortSignal | null} signal
 */
export const read = async (route, parameters, signal) => (await ask(`v1/${route}`, parameters, signal)).json();

/**
 * @param {string} route
 * @param {object} order
 */
export const send = (route, order) => call(`v1/${route}`, {
  method: "POST",
  headers: { "Content-Type": "application/json" },
  body: JSON.stringify(order),
  signal: AbortSignal.timeout(10_000),
});

/**
 * @param {string} path
 * @param {RequestInit} request
 */
async function call(path, request) {
  const response = await fetch(addressOf(path), request).catch(() => {
    throw new Error("The gateway does not answer.");
  });
  if (!response.ok) throw new Error((await response.text()).trim() || `The gateway answered ${response.status}.`);
  return response;
}
