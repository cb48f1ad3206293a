/**
 * Puts a saved login's web storage and IndexedDB back, where they are missing. It runs before the app's scripts,
 * and a database is opened in the order of asking, so the app finds it filled.
 * @typedef {{ name: string, keyPath?: string, keyPathArray?: string[] }} Keyed
 * @typedef {{ key?: any, keyEncoded?: any, value?: any, valueEncoded?: any }} Stored
 * @typedef {Keyed & { multiEntry: boolean, unique: boolean }} Index
 * @typedef {Keyed & { autoIncrement: boolean, indexes: Index[], records: Stored[] }} Store
 * @typedef {{ name: string, version: number, stores: Store[] }} Database
 * @typedef {Record<string, string>} Items
 * @param {{ origin: string, local: Items, session: Items, indexed_db: Database[] }[]} origins
 */
export default function seedStorage(origins) {
  /** @type {Record<string, new (buffer: ArrayBuffer) => object>} */
  const ARRAYS = {
    i8: Int8Array,
    ui8: Uint8Array,
    ui8c: Uint8ClampedArray,
    i16: Int16Array,
    ui16: Uint16Array,
    i32: Int32Array,
    ui32: Uint32Array,
    f32: Float32Array,
    f64: Float64Array,
    bi64: BigInt64Array,
    bui64: BigUint64Array,
  };
  /** @type {(text: string) => ArrayBuffer} */
  const bufferOf = (text) => Uint8Array.from(atob(text), (char) => char.charCodeAt(0)).buffer;

  /** @type {(member: { k: string, v: unknown }) => unknown[]} */
  const pairOf = ({ k, v }) => [k, v];

  /**
   * Playwright writes a collection as `["o", key, value]`, and once wrote it as `{o: [{k, v}]}`.
   * @param {any} given
   * @param {unknown[]} made The collections so far, to which a `ref` points.
   * @returns {any}
   */
  function decode(given, made) {
    if (typeof given !== "object" || given === null) return given;
    if (Array.isArray(given)) return collection(given[0], given.slice(1), made);
    if ("a" in given) return collection("a", given.a, made);
    if ("o" in given) return collection("o", given.o.flatMap(pairOf), made);
    if ("ref" in given) return made[given.ref - 1];
    if ("v" in given) return given.v === "null" ? null : given.v === "undefined" ? undefined : Number(given.v);
    if ("d" in given) return new Date(given.d ?? Number.NaN);
    if ("bi" in given) return BigInt(given.bi);
    if ("r" in given) return new RegExp(given.r.p, given.r.f);
    if ("e" in given) return new Error(given.e.m);
    if ("ab" in given) return bufferOf(given.ab.b);
    return new ARRAYS[given.ta.k](bufferOf(given.ta.b));
  }

  /** @type {(kind: string, parts: any[], made: unknown[]) => unknown} */
  function collection(kind, parts, made) {
    /** @type {any} */
    const whole = kind === "a" ? [] : kind === "m" ? new Map() : kind === "s" ? new Set() : Object.create(null);
    made.push(whole);
    for (let at = 0; at < parts.length; at++) {
      const part = decode(parts[at], made);
      if (kind === "a") whole.push(part);
      else if (kind === "s") whole.add(part);
      else if (kind === "m") whole.set(part, decode(parts[++at], made));
      else whole[part] = decode(parts[++at], made);
    }
    return whole;
  }

  /** @type {(database: IDBDatabase, saved: Store) => void} */
  function fill(database, { name, keyPath, keyPathArray, autoIncrement, indexes, records }) {
    const store = database.createObjectStore(name, { keyPath: keyPathArray ?? keyPath, autoIncrement });
    for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? "", index);
    for (const { key, keyEncoded, value = null, valueEncoded } of records) {
      const ownKey = store.keyPath === null ? (key ?? decode(keyEncoded, [])) : undefined;
      store.put(valueEncoded === undefined ? value : decode(valueEncoded, []), ownKey);
    }
  }

  /** @param {Database} saved */
  function restore({ name, version, stores }) {
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = ({ oldVersion }) => {
      try {
        if (oldVersion) opening.transaction?.abort();
        else for (const store of stores) fill(opening.result, store);
      } catch {
        opening.transaction?.abort(); // a damaged login is no error of the app's
      }
    };
    opening.onsuccess = () => opening.result.close();
    opening.onerror = (event) => event.preventDefault();
  }

  /** @type {(storage: Storage, items: Items) => void} */
  function add(storage, items) {
    for (const name in items) if (storage.getItem(name) === null) storage.setItem(name, items[name]);
  }

  for (const saved of origins.filter((one) => one.origin === location.origin)) {
    add(localStorage, saved.local);
    add(sessionStorage, saved.session);
    saved.indexed_db.forEach(restore);
  }
}
