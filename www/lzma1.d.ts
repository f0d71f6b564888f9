// The package offers its source as its types, and that does not pass this project's stricter checks.

export function compress(data: Uint8Array, level: number): Uint8Array<ArrayBuffer>;
export function decompress(data: Uint8Array): Uint8Array<ArrayBuffer>;
