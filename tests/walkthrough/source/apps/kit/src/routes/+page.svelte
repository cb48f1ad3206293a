<script>
  import { createForm } from "felte";
  import { validator } from "@felte/validator-yup";
  import { object, string } from "yup";

  const schema = object({ topic: string().required().max(30) });
  const { form } = createForm({ extend: validator({ schema }) });
  let seat = "";
  let error = "";
  const check = () => { if (!/^\d\d[A-F]$/.test(seat)) error = "No such seat"; };
</script>

<form use:form on:submit|preventDefault={check}>
  <input name="topic" />
  <input bind:value={seat} minlength={1 + 2} />
</form>
