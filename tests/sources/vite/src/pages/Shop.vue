<script setup>
const basket = {};

function showTotal() {
  return basket.items.length; // the crash
}

async function order() {
  await fetch("/api/orders", { method: "POST", body: "item=Fern" }); // the call
}
</script>

<template>
  <main>
    <h1>Shop</h1>
    <button @click="showTotal">Show total</button>
    <button @click="order">Add order</button>
    <button>Show details</button> <!-- the dead button -->
  </main>
</template>
