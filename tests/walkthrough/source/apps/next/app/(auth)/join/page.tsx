import JoinForm from "@/components/join-form";

export default function Page() {
  return <main><JoinForm /></main>;
}
