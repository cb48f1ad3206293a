"use client";

import { useState } from "react";

async function order() {
  const body = JSON.stringify({ item: "Fern", password: "not-to-be-shown" });
  await fetch("/api/orders", { method: "POST", body }); // the call
}

export default function Shop() {
  const [basket] = useState({});

  function showTotal() {
    return basket.items.length; // the crash
  }

  return (
    <main>
      <h1>Shop</h1>
      <button onClick={showTotal}>Show total</button>
      <button onClick={order}>Add order</button>
      <button /* the dead button */ className="share">
        Show details
      </button>
    </main>
  );
}
