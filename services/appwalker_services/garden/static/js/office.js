// The back office's pages.

const TRACKING_DELAY_MS = 400;
const BEST_SELLER_DELAY_MS = 600;

page("today", () => {
  ask("/api/forecast").then(({ message }) => ($("#forecast").textContent = message));

  const tiles = {
    orders: async () => "One order is new, two are packed and one is on its way.",
    trays: async () => "Twelve trays of ferns and eight of asters.",
    calendar: async () => {
      if (bug("calendar-rejection")) throw new Error("The calendar feed has expired");
      return "A school visit at ten, and a delivery at three.";
    },
  };
  on("#tiles", "click", ({ target }) => {
    const tile = target.closest("[data-tile]");
    if (tile) tiles[tile.dataset.tile]().then((text) => say("#tiles", text));
  });

  // Healthy: the jobs are kept for as long as the tab is open.
  keepEntries("#new-job", (job) => {
    const row = $("#job-row").content.firstElementChild.cloneNode(true);
    row.querySelector("span").textContent = job;
    row.querySelector(".pin").addEventListener("click", () => {
      if (bug("job-console")) console.error("The pinboard has no column for today");
      say("#jobs", row.classList.toggle("pinned") ? "The job is pinned." : "The job is no longer pinned.");
    });

    $("#jobs").append(row);
  });
});

page("orders", () => {
  on("#oldest", "click", () => {
    const rows = $$("#orders tr").reverse();
    if (!bug("oldest-idle")) $("#orders").append(...rows);
  });

  on("#track", "click", () => {
    say("#track", "We have asked the courier.");
    setTimeout(() => {
      const scan = bug("tracking-late") ? null : { depot: "Harbour Road" };
      say("#track", `One parcel is at the ${scan.depot} depot.`);
    }, TRACKING_DELAY_MS);
  });

  on("#slip", "click", () => $("#slip-dialog").showModal());
  on("#gift-note", "click", () => {
    const giftNote = bug("slip-deep") ? ["Happy planting!"] : "Happy planting!";
    say("#gift-note", giftNote.trim());
  });

  on(".customer", "dblclick", ({ target }) => {
    const parcel = { courier: "Coast Carriers" };
    say(target, `Courier: ${bug("courier-leak") ? parcel.carrier : parcel.courier}`);
  });
});

page("suppliers", () => {
  on("#new-supplier", "submit", async (event) => {
    event.preventDefault();
    const { supplier, message } = await send(event.target);
    say("#new-supplier", message ?? `Added: ${bug("supplier-leak") ? supplier : supplier.company}`);
  });
});

page("greenhouse", () => {
  const sensors = new WebSocket(`ws://${location.host}/live/sensors`);
  sensors.onmessage = ({ data }) => ($("#reading").textContent = data);

  // Healthy: a request that the page cancels, then one that answers 204.
  on("#vents", "click", async () => {
    const superseded = new AbortController();
    ask("/api/vents?side=north", { signal: superseded.signal });
    setTimeout(() => superseded.abort());
    say("#vents", (await ask("/api/vents")).message ?? "All vents are working.");
  });

  on("#water", "click", async () => {
    const { message } = await ask("/api/waterings", { method: "POST" });
    if (message || !bug("watering-silent")) say("#water", message ?? "The watering is in the book.");
  });
});

page("payments", () => {
  const query = JSON.stringify({ operationName: "Takings", query: "query Takings { takings { total } }" });
  ask("/graphql", { method: "POST", headers: { "Content-Type": "application/json" }, body: query }).then(({ data }) => {
    if (data) $("#week-total").textContent = data.takings.total;
  });

  // Healthy: a click on the selected tab changes nothing.
  on("[role=tab]", "click", ({ target }) => {
    if (target.ariaSelected === "true") return;
    for (const tab of $$("[role=tab]")) {
      tab.ariaSelected = String(tab === target);
      $(`#${tab.getAttribute("aria-controls")}`).hidden = tab !== target;
    }
  });

  on("#tab-invoices", "click", async () => {
    const { message } = await ask("/api/invoices");
    if (bug("invoices-spinner")) return;
    $("#invoices-spinner").hidden = true;
    $("#invoice-summary").textContent = message;
  });
});

page("reports", () => {
  on("#by-week", "click", function sumByWeek() {
    const sales = $(bug("sum-week") ? "#weekly-sales" : "#week-sales").value;
    say("#by-week", `This week: ${pounds(Number(sales))}`);
  });

  on("#by-month", "click", function sumByMonth() {
    const sales = $(bug("sum-month") ? "#monthly-sales" : "#month-sales").value;
    say("#by-month", `This month: ${pounds(Number(sales))}`);
  });

  // Healthy: a spinner that ends.
  on("#best", "click", () => {
    $("#best-spinner").hidden = false;
    setTimeout(() => {
      $("#best-spinner").hidden = true;
      say("#best", "Silver Fern sells best.");
    }, BEST_SELLER_DELAY_MS);
  });
});

page("deleted", () => {
  on("#tidy", "click", async () => say("#tidy", (await ask("/api/drafts", { method: "DELETE" })).message));
  on("#history", "click", () => $("#history-dialog").showModal());
  on("#season", "click", async () => {
    if (!confirm("All stock counts go back to zero. Are you sure?")) return;
    say("#season", (await ask("/api/seasons", { method: "POST" })).message);
  });
});

function keepEntries(field, show) {
  const entries = JSON.parse(sessionStorage.getItem(field) ?? "[]");
  entries.forEach(show);
  on(field, "keydown", ({ key, target }) => {
    if (key !== "Enter" || !target.value.trim()) return;
    entries.push(target.value);
    sessionStorage.setItem(field, JSON.stringify(entries));
    show(target.value);
    target.value = "";
  });
}
