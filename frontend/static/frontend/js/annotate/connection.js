/** Calls to the server that are made as the page's own person, or not at all. */
import { Refusal, call, csrfToken } from "../api.js";

const PATIENCE_MS = 30_000;

/** The call may work later. Anything else that a call throws is the server's refusal. */
export class NotNow extends Error {
  /** @param {number} status 0 if no answer came */
  constructor(status) {
    super("The server is not answering, or you are signed out.");
    this.status = status;
  }
}

export class Connection {
  /** @type {"" | "offline" | "signed-out"} */
  trouble = "";
  /** Each sign-in changes the CSRF token, so the server refuses a write with this one once someone else signs in. */
  #token = "";
  #identity;
  #changed;

  /** @param {string} identity @param {() => void} changed called when `trouble` changes */
  constructor(identity, changed) {
    this.#identity = identity;
    this.#changed = changed;
  }

  /** @param {string} method @param {string} path @param {unknown} [body] @returns {Promise<any>} */
  async call(method, path, body) {
    const options = { signal: AbortSignal.timeout(PATIENCE_MS), keepalive: method === "POST" };
    try {
      const token = csrfToken();
      if (token !== this.#token) {
        const caller = await call("GET", "identity/", undefined, options);
        if (caller.identity !== this.#identity) throw new Refusal(401, null);
        this.#token = token;
      }
      const headers = { "Content-Type": "application/json", "X-CSRFToken": token };
      const answer = await call(method, path, body, { ...options, headers });
      this.#report("");
      return answer;
    } catch (error) {
      const status = error instanceof Refusal ? error.status : 0;
      if ([401, 403].includes(status)) this.#report("signed-out");
      else this.#report(status >= 500 || [0, 408, 429].includes(status) ? "offline" : "");
      throw this.trouble ? new NotNow(status) : error;
    }
  }

  /** @param {Connection["trouble"]} trouble */
  #report(trouble) {
    if (trouble === this.trouble) return;
    this.trouble = trouble;
    this.#changed();
  }
}
