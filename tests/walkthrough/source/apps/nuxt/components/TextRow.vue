<script setup>
const props = defineProps(["name", "label"]);
const { value } = useField(() => props.name);
</script>
<template><label>{{ label }} <input v-model="value" :name="name" type="text"></label></template>
