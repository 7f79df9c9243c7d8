// Draws the chart at once, and the rest when the evidence that follows this script has arrived.

function refresh(refit) {
  toolbar.showSummary();
  chart.show(refit);
  lists.show();
}

const main = document.querySelector("main");
main.inert = true;
model.load(JSON.parse(byId("index").textContent));
model.unticked = new Set(model.offered);
toolbar.showStatuses();
toolbar.showSummary();
chart.show(true);

addEventListener("DOMContentLoaded", () => {
  // A browser paints between a frame's callback and the task that it queues.
  requestAnimationFrame(() => setTimeout(() => lists.show()));
  toolbar.connect(refresh);
  main.inert = false;
  if (model.live) {
    corrections.connect(refresh);
    connectQuestions();
  }
});
addEventListener("keydown", (event) => event.key === "Escape" && details.close());
addEventListener("beforeprint", () => lists.show(Infinity));
addEventListener("afterprint", () => lists.show());
