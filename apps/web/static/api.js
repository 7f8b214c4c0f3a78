const TIMEOUT_MS = 30_000;

/** Fetch JSON, posting `body` if there is one. A failure's message is fit to show. */
export async function call(path, body) {
  const post = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  let response;
  try {
    response = await fetch(path, { ...post, signal: AbortSignal.timeout(TIMEOUT_MS) });
  } catch {
    throw new Error("The server does not answer. Is “plangrec serve” still running?");
  }
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  throw new Error(`The server could not answer: ${answer?.error ?? `HTTP ${response.status}`}.`);
}
