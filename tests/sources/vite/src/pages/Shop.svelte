<script>
const basket = {};

function showTotal() {
  return basket.items.length; // the crash
}

async function order() {
  await fetch("/api/orders", { method: "POST", body: "item=Fern" }); // the call
}
</script>

<main>
  <h1>Shop</h1>
  <button onclick={showTotal}>Show total</button>
  <button onclick={order}>Add order</button>
  <button>Show details</button> <!-- the dead button -->
</main>
