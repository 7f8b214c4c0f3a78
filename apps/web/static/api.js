const TIMEOUT_MS = 30_000;
const PASSING_STATUSES = [408, 429, 502, 503, 504];

/** A failure that may be over by the next try. */
export class PassingError extends Error {}

/** Fetch JSON, posting `body` if there is one. A failure's message is fit to show. */
export async function call(path, signal, body) {
  const post = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  let response;
  try {
    const either = AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]);
    response = await fetch(path, { ...post, signal: either });
  } catch {
    throw new PassingError("The server does not answer. Is “plangrec serve” still running?");
  }
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  const Failure = response.ok || PASSING_STATUSES.includes(response.status) ? PassingError : Error;
  throw new Failure(`The server could not answer: ${answer?.error ?? `HTTP ${response.status}`}.`);
}
