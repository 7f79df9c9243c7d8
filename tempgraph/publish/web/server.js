// Calls to the server that this page came from.

/** The answer as JSON or else as text. A refusal is thrown, with the server's own message. */
async function call(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("The server does not answer. Is tempgraph serve still running?");
  });
  const isJson = response.headers.get("Content-Type")?.includes("json");
  const body = await (isJson ? response.json() : response.text());
  if (!response.ok) throw new Error(body.error ?? body);
  return body;
}

/** Run `work`, and put what it returns, or why it failed, in `outlet`. */
async function report(outlet, work) {
  if (outlet.ariaBusy === "true") return;
  outlet.ariaBusy = "true";
  outlet.replaceChildren(h("p", { className: "note" }, "Working…"));
  const outcome = await work().catch((error) => h("p", { className: "warning" }, error.message));
  outlet.replaceChildren(outcome ?? "");
  outlet.ariaBusy = "false";
  outlet.scrollIntoView({ block: "nearest" });
}

/** A submit handler that calls `work` with the form's fields. */
function submitting(outlet, work) {
  return (event) => {
    event.preventDefault();
    report(outlet, () => work(Object.fromEntries(new FormData(event.target))));
  };
}
