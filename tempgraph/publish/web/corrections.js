// Making and undoing corrections. The server checks and stores them, and sends the entries anew.

const RELATIONS = {
  BEFORE: "is before",
  AFTER: "is after",
  IS_INCLUDED: "is during",
  INCLUDES: "includes",
  SIMULTANEOUS: "is at the same time as",
  OVERLAP: "overlaps",
  CAUSES: "causes",
};

const entryOf = (ref) => model.entries.find((entry) => model.mentions(entry).some((each) => each.ref === ref));

const corrections = {
  connect(refresh) {
    this.refresh = refresh;
    details.extras = {
      entry: (entry) => this.forms(entry),
      link: (mention, link) => this.rejectButton(mention, link),
      mention: ({ document: id }) => [
        " · ",
        h("a", { href: `view?${new URLSearchParams({ document: id })}`, target: "_blank" }, "whole document"),
      ],
    };
    this.list();
  },

  async make(correction) {
    const options = { method: "POST", headers: { "Content-Type": "application/json" } };
    const made = await call("api/corrections", { ...options, body: JSON.stringify(correction) });
    // A large page takes seconds to come again, and the correction is safe before that.
    byId("notice").replaceChildren("Saved. Updating the page…");
    await this.reload();
    const undo = this.undoButton(made.map(({ number }) => number));
    const dismiss = h("button", { className: "small", onclick: () => byId("notice").replaceChildren() }, "OK");
    byId("notice").replaceChildren(`Corrected: ${made[0].text}. `, undo, " ", dismiss);
  },

  async reload() {
    const open = model.selected && model.mentions(model.selected)[0].ref;
    const { index, evidence } = await call(`api/timeline${location.search}`);
    const known = new Set(model.entries.map(({ status }) => status));
    model.load(index, evidence);
    for (const status of model.offered) if (!known.has(status)) model.unticked.add(status);
    const entry = open && entryOf(open);
    if (entry) details.open(entry);
    else details.close();
    toolbar.showStatuses();
    this.refresh(false);
    this.list();
  },

  undoButton(numbers) {
    const undo = async () => {
      for (const number of numbers.toReversed()) await call(`api/corrections/${number}`, { method: "DELETE" });
      await this.reload();
      byId("notice").replaceChildren();
    };
    const outlet = byId("corrections").querySelector("[role=alert]");
    const onclick = () => report(outlet, () => undo().finally(() => (byId("corrections").open = true)));
    return h("button", { className: "small", onclick }, "Undo");
  },

  list() {
    const all = model.live.corrections;
    const item = ({ number, text, document: id, state }) => {
      const trouble = state !== "applied" && h("em", {}, ` (${spaced(state)})`);
      return h("li", {}, `${number}. ${text} (${id})`, trouble, " ", this.undoButton([number]));
    };
    const lapsed = all.filter(({ state }) => ["text_gone", "contradicted"].includes(state)).length;
    const heading = counted(all.length, "correction") + (lapsed ? `, ${lapsed} not applied` : "");
    byId("corrections").querySelector("summary").textContent = heading;
    byId("corrections").querySelector("ul").replaceChildren(...all.map(item));
  },

  rejectButton(mention, [, other, isOwn]) {
    const correction = { kind: "reject", events: [mention.ref], other: `${mention.document}#${other}` };
    const onclick = () => report(this.outlet, () => this.make(correction));
    return !isOwn && [" ", h("button", { className: "small", onclick }, "Reject")];
  },

  forms(entry) {
    const mentions = model.mentions(entry);
    const events = mentions.map(({ ref }) => ref);
    const outlet = (this.outlet = h("div", { role: "alert" }));
    const form = (kind, action, fields, targets = events) => {
      const onsubmit = submitting(outlet, (values) => this.make({ kind, events: targets, ...values }));
      return h("form", { onsubmit }, fields, h("button", {}, action));
    };
    const select = (name, ariaLabel, options) =>
      h("select", { name, ariaLabel }, options.map(([value, text]) => new Option(text, value, false, value === entry.status)));
    const statuses = Object.keys(model.statuses).filter((status) => status !== "disputed");
    const others = model.entries.flatMap((other) => {
      const near = other !== entry && model.mentions(other).find((each) => each.document === mentions[0].document);
      return near ? [[near.ref, other.clause]] : [];
    });
    const date = { name: "value", required: true, ariaLabel: "Date", placeholder: "2021-03-08, or 2021-03 to 2021-05" };
    const link = [select("value", "Relation", Object.entries(RELATIONS)), select("other", "Other event", others)];
    return h(
      "section",
      { className: "correct" },
      h("h3", {}, mentions.length > 1 ? `Correct all ${mentions.length} mentions` : "Correct"),
      form("date", "Set date", h("input", date)),
      form("status", "Set status", select("value", "Status", statuses.map((status) => [status, spaced(status)]))),
      others.length > 0 && form("link", "Add link", link, events.slice(0, 1)),
      form("hide", "Hide this event", []),
      outlet,
    );
  },
};
