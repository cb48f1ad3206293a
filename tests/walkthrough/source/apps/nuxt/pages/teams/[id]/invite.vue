<template>
  <Form :validation-schema="schema" @submit="send">
    <p v-if="left < 3">{{ left < 1 ? "None" : "Few" }} left & counting</p>
    <TextRow name="email" label="Email" />
    <Field name="code" rules="required|digits:4|luhn" />
    <Field name="code2" rules="confirmed:@code" />
    <input v-model.trim="nick" :maxlength="LONGEST" placeholder="Nickname">
    <select v-model="role">
      <option v-for="r in ROLES" :key="r" :value="r">{{ r }}</option>
    </select>
  </Form>
</template>

<script setup lang="ts">
import { Field, Form, useField } from "vee-validate";
import { toTypedSchema } from "@vee-validate/zod";
import { z } from "zod";

const LONGEST = 9;
const ROLES = ["cox", "rower"] as const;
const schema = toTypedSchema(z.object({ email: z.string().email(), role: z.enum(ROLES) }));
const role = ref("");
const { value: nick } = useField("nickname", (v) => (v.length >= 3 ? true : "Too short"));
</script>
