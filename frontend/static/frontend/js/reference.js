/** Starts Swagger UI, whose calls use the browser's session. */
import { csrfToken } from "./api.js";

/** @type {any} */ (window).SwaggerUIBundle({
  url: "/api/schema/?format=json",
  dom_id: "#reference",
  validatorUrl: null,
  requestInterceptor: (/** @type {{headers: Record<string, string>}} */ request) => {
    request.headers["X-CSRFToken"] = csrfToken();
    return request;
  },
});
