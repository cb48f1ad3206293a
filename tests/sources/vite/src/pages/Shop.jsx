import { useState } from "react";
import Button from "../ui/Button.jsx";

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
      <Button onClick={showTotal}>Show total</Button>
      <Button onClick={order}>Add order</Button>
      <Button /* the dead button */ className="share">
        Show details
      </Button>
    </main>
  );
}
