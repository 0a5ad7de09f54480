// Yoga would fetch its WebAssembly from a data URL, and so load Node's whole HTTP client.
import loadYoga from 'stock';
import base64 from 'stock:wasm';

export default () =>
  loadYoga({
    instantiateWasm(imports, receive) {
      const instance = new WebAssembly.Instance(
        new WebAssembly.Module(Buffer.from(base64, 'base64')),
        imports,
      );
      receive(instance);
      return instance.exports;
    },
  });
