/**
 * Clears this origin's web storage. Says whether that was all that it had stored, cookies aside.
 * @returns {Promise<boolean>}
 */
export default async function forgetStorage() {
  localStorage.clear();
  sessionStorage.clear();
  const others = [await indexedDB.databases(), await window.caches?.keys(), await navigator.serviceWorker?.getRegistrations()];
  return others.every((one) => !one?.length);
}
