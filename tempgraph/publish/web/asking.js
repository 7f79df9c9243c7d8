// The question box, the SPARQL box, and the form that chooses which events the server sends.

function connectQuestions() {
  byId("ask").onsubmit = submitting(byId("answer"), async (fields) =>
    answerCard(await call(`api/ask?${new URLSearchParams(fields)}`)),
  );
  byId("sparql").onsubmit = submitting(byId("solutions"), async ({ query }) => {
    const headers = {
      "Content-Type": "application/sparql-query",
      Accept: "application/sparql-results+json, text/turtle",
    };
    return solutions(await call("sparql", { method: "POST", headers, body: query }));
  });
  const chosen = new URLSearchParams(location.search);
  for (const input of byId("choosing").querySelectorAll("input")) input.value = chosen.get(input.name) ?? "";
  byId("choosing").querySelector("form").onformdata = ({ formData }) => {
    for (const [name, value] of [...formData]) if (!value.trim()) formData.delete(name);
  };
  byId("choosing").open = chosen.size > 0 || Boolean(model.live.notice);
  byId("notice").replaceChildren(model.live.notice && h("span", { className: "warning" }, model.live.notice));
}

function answerCard({ verdict, text, answers, explanation }) {
  const evidence = (found) => {
    const entry = entryOf(found.event);
    const name = entry ? opener(entry) : h("code", {}, found.event);
    return h("li", {}, h("q", {}, found.quote), h("small", {}, standing(found), found.source && ` · ${found.source}`, " · ", name));
  };
  const steps = explanation.map((line) => h("li", {}, line));
  return h(
    "div",
    { className: "answer" },
    h("p", {}, h("strong", {}, verdict), " ", text),
    h("ul", { className: "plain" }, answers.map(evidence)),
    steps.length > 0 && h("details", {}, h("summary", {}, "Reasoning"), h("ol", {}, steps)),
  );
}

function solutions(result) {
  if (typeof result === "string") return h("pre", {}, result);
  if ("boolean" in result) return h("p", {}, result.boolean ? "Yes." : "No.");
  const { vars } = result.head;
  const row = (binding) => h("tr", {}, vars.map((name) => h("td", {}, binding[name]?.value)));
  const { bindings } = result.results;
  const rows = grow(h("div"), bindings, PAGE, (some) => table(vars, some.map(row)));
  return h("div", {}, h("p", { className: "note" }, counted(bindings.length, "row")), rows);
}
