// Requests to the portal: they carry the CSRF token, and an expired session leads to the login and back.

export const HEADERS = {
  "X-CSRFToken": document.querySelector("meta[name=csrf-token]")?.content ?? "",
  "X-Requested-With": "fetch",
};

/** The portal said no; the message is meant for the user. */
export class Refusal extends Error {
  /** @param {number} status @param {{detail?: string, login?: string} | null} answer */
  constructor(status, answer) {
    super(answer?.detail ?? `The server answered with an error (${status}).`);
    this.status = status;
  }
}

/**
 * The error for a refused request. If the session has expired, this also leaves for the login.
 * @param {number} status @param {{detail?: string, login?: string} | null} answer
 */
export function refusal(status, answer) {
  if (status === 401 && answer?.login) {
    const next = location.pathname + location.search;
    // The fragment can be too long for `next`. The browser carries it through the login by itself.
    location.assign(`${answer.login}?${new URLSearchParams({ next })}${location.hash}`);
  }
  return new Refusal(status, answer);
}

/**
 * `fetch`, which throws a Refusal unless all went well. `json` is sent as the body, by POST unless told otherwise.
 * @param {string | URL} url @param {RequestInit & {json?: unknown}} [options] @returns {Promise<Response>}
 */
export async function request(url, { json, headers, ...options } = {}) {
  if (json !== undefined) {
    options = { method: "POST", body: JSON.stringify(json), ...options };
    headers = { "Content-Type": "application/json", ...headers };
  }
  const response = await fetch(url, { ...options, headers: { ...HEADERS, ...headers } });
  if (!response.ok) throw refusal(response.status, await response.json().catch(() => null));
  return response;
}
