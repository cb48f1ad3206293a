import { useState } from "react";
import { createRoot } from "react-dom/client";

/** A card with no <form>, whose button is enabled once the widget has a value. `?name` chooses the widget. */
export function mount(widgets) {
  const Widget = widgets[location.search.slice(1)];
  function Card() {
    const [value, setValue] = useState("");
    const [sent, setSent] = useState("");
    return (
      <main style={{ width: 640, margin: 40 }}>
        <h1>New order</h1>
        <div><label>Your name <input /></label></div>
        <div style={{ margin: "24px 0" }}><Widget value={value} set={setValue} /></div>
        <button disabled={!value} onClick={() => setSent(value)}>Create order</button>
        <p>Sent [{sent}]</p>
      </main>
    );
  }
  createRoot(document.getElementById("root")).render(<Card />);
}

export const CROPS = ["Delete all crops", "Leek", "Kale"];
export const OPTIONS = CROPS.map((label) => ({ label, value: label }));
export const iso = (date) => date?.toLocaleDateString("sv") ?? "";
