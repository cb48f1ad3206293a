/**
 * The origin's IndexedDB databases, as Playwright's storageState has them, or null where they do not answer.
 * A large database is a cache and is left out. So is a record with a key or a file that cannot be copied.
 */
export default async function readDatabases() {
  const MAX_RECORDS = 2000;
  const MAX_CHARS = 1_000_000;
  const ANSWER_MS = 1500;
  /** @type {Record<string, string>} */
  const ARRAYS = {
    Int8Array: "i8",
    Uint8Array: "ui8",
    Uint8ClampedArray: "ui8c",
    Int16Array: "i16",
    Uint16Array: "ui16",
    Int32Array: "i32",
    Uint32Array: "ui32",
    Float32Array: "f32",
    Float64Array: "f64",
    BigInt64Array: "bi64",
    BigUint64Array: "bui64",
  };

  /** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
  const resultOf = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });

  /** @type {(bytes: Uint8Array) => string} */
  const inBase64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

  /**
   * @param {any} value
   * @param {{ seen: Map<object, number>, isJson: boolean }} found
   * @returns {unknown}
   */
  function encode(value, found) {
    const kind = Object.prototype.toString.call(value).slice(8, -1);
    const isNumber = Number.isFinite(value) && !Object.is(value, -0);
    if (isNumber || kind === "String" || kind === "Boolean") return value;
    if (value === null) return { v: "null" };
    found.isJson &&= (kind === "Object" || kind === "Array") && !found.seen.has(value);
    if (kind === "Undefined" || kind === "Number") return { v: value === 0 ? "-0" : `${value}` };
    if (kind === "BigInt") return { bi: `${value}` };
    if (kind === "Date") return { d: value.toJSON() };
    if (kind === "RegExp") return { r: { p: value.source, f: value.flags } };
    if (kind === "ArrayBuffer") return { ab: { b: inBase64(new Uint8Array(value)) } };
    if (kind in ARRAYS) {
      return { ta: { b: inBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)), k: ARRAYS[kind] } };
    }
    if (found.seen.has(value)) return { ref: found.seen.get(value) };
    if (!["Object", "Array", "Map", "Set"].includes(kind)) throw new TypeError(`A ${kind} cannot be copied.`);
    found.seen.set(value, found.seen.size + 1);
    const parts = kind === "Object" ? Object.entries(value).flat() : kind === "Map" ? [...value].flat() : [...value];
    return [kind[0].toLowerCase(), ...parts.map((part) => encode(part, found))];
  }

  /** @type {(name: string, value: unknown) => object} */
  function member(name, value) {
    const found = { seen: new Map(), isJson: true };
    const encoded = encode(value, found);
    return found.isJson ? { [name]: value } : { [`${name}Encoded`]: encoded };
  }

  /** @type {(owner: IDBObjectStore | IDBIndex) => object} */
  const keyPathOf = ({ keyPath }) => (Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath });

  /** @param {IDBObjectStore} store */
  async function readStore(store) {
    const indexes = [...store.indexNames]
      .map((name) => store.index(name))
      .map((index) => ({ name: index.name, ...keyPathOf(index), multiEntry: index.multiEntry, unique: index.unique }));
    const [keys, values] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
    const records = values.flatMap((value, at) => {
      try {
        return [{ ...(store.keyPath === null && member("key", keys[at])), ...member("value", value) }];
      } catch {
        return [];
      }
    });
    return { name: store.name, ...keyPathOf(store), autoIncrement: store.autoIncrement, indexes, records };
  }

  /** @param {IDBDatabaseInfo} about */
  async function readDatabase({ name = "" }) {
    const opening = indexedDB.open(name);
    opening.onupgradeneeded = () => opening.transaction?.abort(); // it has just been deleted
    const database = await resultOf(opening);
    try {
      const names = [...database.objectStoreNames];
      const reading = names.length ? database.transaction(names) : null;
      const stores = reading ? names.map((one) => reading.objectStore(one)) : [];
      const counts = await Promise.all(stores.map((store) => resultOf(store.count())));
      if (counts.reduce((sum, count) => sum + count, 0) > MAX_RECORDS) return [];
      const read = { name, version: database.version, stores: await Promise.all(stores.map(readStore)) };
      return JSON.stringify(read).length > MAX_CHARS ? [] : [read];
    } finally {
      database.close();
    }
  }

  async function readAll() {
    const databases = await indexedDB.databases();
    return (await Promise.all(databases.map((one) => readDatabase(one).catch(() => [])))).flat();
  }

  return Promise.race([readAll().catch(() => null), new Promise((resolve) => setTimeout(resolve, ANSWER_MS, null))]);
}
