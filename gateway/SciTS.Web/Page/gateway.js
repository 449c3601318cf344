/**
 * Throws the gateway's own words if it refuses.
 * @param {string} route
 * @param {Record<string, string>} parameters
 * @param {AbortSignal | null} signal
 */
export async function ask(route, parameters, signal) {
  // Not relative to the document, whose address may hold the token, which fetch refuses.
  const url = new URL(`api/${route}?${new URLSearchParams(parameters)}`, location.origin + location.pathname);
  const response = await fetch(url, { signal }).catch(() => {
    throw new Error("The gateway does not answer.");
  });
  if (!response.ok) throw new Error((await response.text()).trim() || `The gateway answered ${response.status}.`);
  return response;
}
