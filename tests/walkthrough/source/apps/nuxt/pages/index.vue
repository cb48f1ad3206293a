<template>
  <v-form @submit.prevent="save">
    <v-text-field v-model="form.title" label="Title" :rules="titleRules" />
  </v-form>
</template>
<script>
export default {
  data: () => ({ form: { title: "" }, titleRules: [(v) => !!v || "Needed", (v) => (v && v.length <= 10) || "Long"] }),
  methods: {
    save() {
      if (this.form.title.includes("!")) this.error = "Calm down";
    },
  },
};
</script>
