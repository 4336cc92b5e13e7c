/** Calls to Goldsift's REST API with the browser's session. */

/** The current CSRF token. The cookie changes at each sign-in, also in another tab. */
export function csrfToken() {
  const inPage = document.querySelector('meta[name="csrf-token"]')?.getAttribute("content");
  return document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? inPage ?? "";
}

/** The server answered, and said no. */
export class Refusal extends Error {
  /** @param {number} status @param {unknown} body */
  constructor(status, body) {
    super(sentences(body).join(" ") || `The server answered with status ${status}.`);
    this.status = status;
  }
}

/** @param {unknown} value @returns {string[]} every message in an error's body */
function sentences(value) {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(sentences) : [];
}

/**
 * @param {string} method
 * @param {string} path what follows /api/
 * @param {unknown} [body]
 * @param {RequestInit} [options]
 * @returns {Promise<any>} the answer; rejects with a Refusal, or a TypeError when the server cannot be reached
 */
export async function call(method, path, body, options) {
  const response = await fetch(`/api/${path}`, {
    method,
    headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
    body: body === undefined ? undefined : JSON.stringify(body),
    ...options,
  });
  if (!response.ok) throw new Refusal(response.status, await response.json().catch(() => null));
  return response.status === 204 ? null : response.json();
}
