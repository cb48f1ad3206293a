<script lang="ts">
  let { data } = $props();
  const { form, enhance, constraints } = superForm(data.form);
</script>

<form method="POST" use:enhance>
  {#each ["card", "bank"] as way}
    <label><input type="radio" name="method" value={way} bind:group={$form.method} /> By {way}</label>
  {/each}
  {#if $form.method.length > 0}
    <label for="holder">Holder</label>
    <input id="holder" bind:value={$form.holder} {...$constraints.holder} />
  {:else}
    <input bind:value={$form.sort} />
  {/if}
</form>
