// The shop's pages.

const DEBOUNCE_MS = 250;

page("home", () => {
  const featured = { name: "Dwarf Dahlia" };
  $("#hero-picture").alt = `Picture of ${bug("hero-name") ? featured.title : featured.name}`;
});

page("plants", () => {
  let direction = -1;
  on(bug("sort-unwired") ? "#sort-button" : "#sort", "click", () => {
    direction = -direction;
    $("#catalogue").append(...$$(".plant").sort((a, b) => direction * (a.dataset.price - b.dataset.price)));
    say("#sort", direction > 0 ? "Cheapest first." : "Dearest first.");
  });

  on("#restock", "click", () => {
    const plant = { nextBatch: { week: 14 } };
    const batch = bug("restock-click") ? plant.batch : plant.nextBatch;
    say("#restock", `Back in week ${batch.week}.`);
  });

  // Healthy: a debounced search.
  let timer;
  on("#search", "input", ({ target }) => {
    clearTimeout(timer);
    timer = setTimeout(async () => {
      say(target, (await ask(`/api/plants?${new URLSearchParams({ q: target.value })}`)).message);
    }, DEBOUNCE_MS);
  });
});

page("plant", () => {
  on("#add", "click", ({ target }) => {
    const { name, price } = target.dataset;
    const basket = JSON.parse(localStorage.getItem("basket") ?? "[]");
    localStorage.setItem("basket", JSON.stringify([...basket, { name, price: Number(price) }]));
    say(target, `Added. Plants in your basket: ${basket.length + 1}.`);
  });

  on("#size", "click", () => {
    if (!bug("size-ripple")) say("#size", "About 30 cm tall now, and 80 cm in three years.");
  });

  const host = $("wish-button");
  const root = host.attachShadow({ mode: "open" });
  root.innerHTML = '<button id="wish" part="button">Add to wish list</button>';
  const wishes = bug("wish-shadow") ? new Set() : [];
  root.querySelector("#wish").addEventListener("click", () => {
    wishes.push(location.pathname);
    say(host, "It is on your wish list.");
  });
});

page("basket", () => {
  const basket = JSON.parse(localStorage.getItem("basket") ?? "[]");
  const total = basket.reduce((sum, item) => sum + (bug("basket-stored") ? item.cost : item.price), 0);
  if (basket.length) $("#contents").textContent = basket.map((item) => item.name).join(", ");
  $("#total").textContent = pounds(total);
});

page("finder", () => {
  on("#outdoors", "change", ({ target }) => ($("#to-shortlist").disabled = !target.checked));
  on("#step-garden, #step-you", "submit", (event) => {
    event.preventDefault();
    event.target.hidden = true;
    event.target.nextElementSibling.hidden = false;
  });
});

page("offers", () => {
  on("#voucher", "click", () => say("#voucher", "Say FERN5 at the till."));
  const offers = { poppies: { percent: 20 } };
  const offer = bug("offers-load") ? offers.poppy : offers.poppies;
  $("#saving").textContent = `${offer.percent}%`;
});

// Healthy: a cookie banner over the page.
page("guides", () => {
  $("#cookies").hidden = document.cookie.includes("cookies=yes");
  on("#accept-cookies", "click", () => {
    document.cookie = "cookies=yes; path=/";
    $("#cookies").hidden = true;
  });
});

page("lookbook", () => {
  $$(bug("lookbook-blank") ? ".lookbook" : "#lookbook").forEach((one) => (one.hidden = false));
});

page("planner", () => {
  on("#sunlight", "click", () => {
    const worker = new Worker("/static/js/sunlight.js");
    worker.onmessage = ({ data }) => {
      say("#sunlight", `About ${data} hours of sun a day.`);
      worker.terminate();
    };
    worker.postMessage(bug("sunlight-worker") ? "3,4" : [3, 4]);
    say("#sunlight", "We are following the sun across your bed.");
  });

  on("#arrange", "click", () => {
    const gapCm = bug("arrange-hang") ? 0 : 60;
    let plants = 0;
    for (let usedCm = 0; usedCm < 300; usedCm += gapCm) plants += 1;
    say("#arrange", `${plants} plants fit, with the tallest at the back.`);
  });
});

page("workshops", () => {
  const next = new Date(bug("workshop-date") ? "21/03/2031" : "2031-03-21T10:00");
  $("#next-date").textContent = next.toLocaleDateString("en-GB", { dateStyle: "long" });
});

page("visit", () => {
  const tick = () => ($("#clock").textContent = new Date().toLocaleTimeString("en-GB"));
  tick();
  setInterval(tick, 1000);
  on("#holiday", "click", () => {
    if (!bug("holiday-clock")) say("#holiday", "On public holidays we open from ten to two.");
  });
  on("#directions", "click", () => window.open("/visit/directions", "_blank", "width=520,height=420"));

  // Healthy: the only effect is on the clipboard.
  on("#copy", "click", () => {
    navigator.clipboard.writeText("1 Fernway Lane").catch(() => say("#copy", "We are at 1 Fernway Lane."));
  });
});

page("map", () => {
  const place = { position: { latitude: 50.7 } };
  const position = bug("map-frame") ? place.coords : place.position;
  $("#position").textContent = `Fernway Lane, ${position.latitude}° north`;
});

page("directions", () => {
  const route = "Follow the coast road north;turn left at the mill";
  const turns = bug("directions-popup") ? route : route.split(";");
  $("#turns").textContent = `${turns.join(", then ")}.`;
});
