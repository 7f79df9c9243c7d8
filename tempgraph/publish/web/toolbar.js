// Search, status filters, lanes and zoom, and the line that says what they leave in view.

const toolbar = {
  connect(refresh) {
    let typing;
    byId("search").oninput = ({ target }) => {
      clearTimeout(typing);
      typing = setTimeout(() => (model.search(target.value), refresh(true)), 150);
    };
    byId("lanes").onchange = ({ target }) => ((model.lanes = target.value), refresh(false));
    byId("statuses").onchange = ({ target }) => {
      model.unticked[target.checked ? "delete" : "add"](target.value);
      refresh(false);
    };
    byId("zoom-in").onclick = () => chart.timeline && chart.shift(0.5, 0);
    byId("zoom-out").onclick = () => chart.timeline && chart.shift(2, 0);
    byId("fit").onclick = () => chart.entries.length && chart.moveTo(chart.entries);
    byId("print").onclick = () => print();
  },

  showStatuses() {
    const counts = {};
    for (const { status } of model.entries) counts[status] = (counts[status] ?? 0) + 1;
    const box = ([status, { meaning }]) => {
      const input = h("input", { type: "checkbox", value: status, checked: !model.unticked.has(status) });
      const count = h("small", {}, counts[status].toLocaleString("en"));
      return h("label", { title: meaning }, input, mark(status), spaced(status), count);
    };
    byId("statuses").replaceChildren(...Object.entries(model.statuses).filter(([name]) => counts[name]).map(box));
  },

  showSummary() {
    const found = model.entries.filter((entry) => model.matchesSearch(entry));
    const shown = found.filter((entry) => !model.unticked.has(entry.status));
    const dated = shown.filter((entry) => entry.kind).length;
    const documents = new Set(shown.flatMap((entry) => entry.documents)).size;
    const leftOut = found.length - shown.length + model.absent;
    const number = (count) => count.toLocaleString("en");
    byId("summary").textContent =
      counted(shown.length, "event") +
      (model.words.length ? ` matching “${byId("search").value.trim()}”` : "") +
      ` from ${counted(documents, "document")}: ${number(dated)} dated, ` +
      `${number(shown.length - dated)} could not be placed.` +
      (leftOut ? ` ${number(leftOut)} left out by status.` : "");
  },
};
