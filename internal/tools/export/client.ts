/** A failure as it travels between the two sides. A handler throws one to answer with it. */
export class RPCError extends globalThis.Error {
  readonly code: number;
  readonly data: unknown;

  constructor(code: number, message: string, data?: unknown) {
    super(message);
    Object.setPrototypeOf(this, new.target.prototype);
    this.name = new.target.name;
    this.code = code;
    this.data = data;
  }
}

/** What a call is rejected with when the socket has closed. The other side may have run it all the same. */
export class RPCClosedError extends globalThis.Error {
  constructor() {
    super("the connection is closed");
    Object.setPrototypeOf(this, new.target.prototype);
    this.name = "RPCClosedError";
  }
}

/** What is used of a WebSocket. */
export interface RPCSocket {
  readonly readyState: number;
  send(text: string): void;
  close(): void;
  addEventListener(type: "open" | "message" | "close" | "error", listener: (event: any) => void): void;
}

export interface RPCCallOptions {
  /** Aborting it cancels the call, which is then rejected with the signal's reason. */
  signal?: globalThis.AbortSignal;
}

export interface RPCContext {
  /** It is aborted when the other side cancels the call, and when the socket closes. */
  signal: globalThis.AbortSignal;
}

export interface RPCOptions {
  /** It is told of a handler's failure, and of a message that cannot be read. The default is console.error. */
  onError?: (error: unknown) => void;
}

export interface RPCConnection {
  /** Closes the socket. */
  $close(): void;
  /** It is fulfilled when the socket has closed. */
  readonly $closed: globalThis.Promise<void>;
}

interface $Method {
  /** name is that of the function, and method that on the wire. */
  name: string;
  method: string;
  notification?: boolean;
  params?: boolean;
  /** The keys of the parameters, where they travel as an array. With byName they may be an object too. */
  positions?: string[];
  byName?: boolean;
  uncancellable?: boolean;
  defaultResult?: unknown;
  errors?: { [code: string]: (message: string, data: any) => RPCError };
}

interface $Side {
  head: { jsonrpc?: string };
  /** path leads to the id within the parameters. */
  cancel?: { method: string; path: (string | number)[]; request?: boolean; unanswered?: boolean; receiveOnly?: boolean };
  sends: $Method[];
  receives: $Method[];
}

/** Returns an error for the first integer in some JSON that JavaScript would round. */
function $inexact(text: string): globalThis.RangeError | undefined {
  const tokens = /\d{16}/.test(text) ? text.match(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g) : null;
  const found = tokens?.find((token) => /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)));
  return found === undefined ? undefined : new globalThis.RangeError(`JavaScript cannot hold the integer ${found} exactly`);
}

function $encode(message: object): string {
  return JSON.stringify(message, (_, value) => {
    // From 1e21 on a number is written with an exponent, and so does not pass for an exact integer.
    if (typeof value === "number" && (!Number.isFinite(value) || (Math.abs(value) > Number.MAX_SAFE_INTEGER && Math.abs(value) < 1e21))) {
      throw new globalThis.RangeError(`the number ${value} cannot be sent exactly`);
    }
    return value;
  });
}

function $toWire(m: $Method, params: any): unknown {
  if (!m.params || !m.positions || m.byName) return m.params ? params : undefined;
  const values = m.positions.map((key) => params[key]);
  while (values.length > 0 && values[values.length - 1] === undefined) values.pop();
  return values;
}

function $fromWire(m: $Method, params: any): unknown {
  if (!m.positions || !Array.isArray(params)) return params ?? {};
  return Object.fromEntries(m.positions.slice(0, params.length).map((key, i) => [key, params[i]]));
}

function $connect(socket: RPCSocket, side: $Side, handler: any, options: RPCOptions): any {
  const { cancel } = side;
  const report = options.onError ?? ((error: unknown) => console.error(error));
  const pending = new globalThis.Map<unknown, { m: $Method; atOnce: boolean; resolve(result: unknown): void; reject(error: unknown): void }>();
  const running = new globalThis.Map<unknown, globalThis.AbortController>();
  const lifetime = new globalThis.AbortController();
  let unsent: string[] = [];
  let lastID = 0;
  // turn is fulfilled when every notification so far has been handled, and notifying is set while one is.
  let turn = globalThis.Promise.resolve();
  let notifying = false;
  const inTurn = (step: () => void | globalThis.Promise<void>) => void (turn = turn.then(step).catch(report));

  function write(text: string): void {
    if (socket.readyState === 0 || unsent.length > 0) unsent.push(text);
    else if (socket.readyState === 1) socket.send(text);
  }

  function send(m: $Method, params: unknown, signal?: globalThis.AbortSignal): globalThis.Promise<unknown> {
    return new globalThis.Promise((resolve, reject) => {
      if (signal?.aborted) throw signal.reason;
      if (lifetime.signal.aborted || socket.readyState > 1) throw new RPCClosedError();
      const id = m.notification ? undefined : ++lastID;
      write($encode({ ...side.head, id, method: m.method, params: $toWire(m, params) }));
      if (m.notification) return resolve(undefined);
      const abort = () => {
        if (pending.delete(id) && cancel && !cancel.receiveOnly && !m.uncancellable) {
          const params = cancel.path.reduceRight<unknown>((inner, key) => Object.assign(typeof key === "number" ? [] : {}, { [key]: inner }), id);
          write($encode({ ...side.head, id: cancel.request ? ++lastID : undefined, method: cancel.method, params }));
        }
        reject(signal?.reason);
      };
      const once = (settle: (outcome: unknown) => void) => (outcome: unknown) => {
        signal?.removeEventListener("abort", abort);
        settle(outcome);
      };
      // A call that a notification's handler makes cannot wait for that handler to end.
      pending.set(id, { m, atOnce: notifying, resolve: once(resolve), reject: once(reject) });
      signal?.addEventListener("abort", abort, { once: true });
    });
  }

  function takeResponse(message: any, inexact: unknown): void {
    const call = pending.get(message.id);
    if (!call) return message.id === null ? report(new RPCError(message.error?.code, message.error?.message)) : undefined;
    pending.delete(message.id);
    const settle = () => {
      if (inexact) return call.reject(inexact);
      if (!message.error) return call.resolve(message.result);
      const { code, message: text, data } = message.error;
      call.reject(call.m.errors?.[code]?.(text, data) ?? new RPCError(code, text, data));
    };
    if (call.atOnce) settle();
    else inTurn(settle);
  }

  const handlerOf = (m?: $Method) => m && handler[m.name];
  const handle = (m: $Method, params: unknown, signal: globalThis.AbortSignal) =>
    m.params ? handler[m.name]($fromWire(m, params), { signal }) : handler[m.name]({ signal });

  async function answer(m: $Method | undefined, message: any, inexact: globalThis.RangeError | undefined, signal: globalThis.AbortSignal): globalThis.Promise<void> {
    const reply = (outcome: object) => write($encode({ ...side.head, id: message.id, ...outcome }));
    try {
      if (inexact) throw new RPCError(-32602, `invalid params: ${inexact.message}`);
      if (signal.aborted) throw signal.reason;
      if (!m || (!handlerOf(m) && m.defaultResult === undefined)) throw new RPCError(-32601, `method not found: ${message.method}`);
      const result = handlerOf(m) ? await handle(m, message.params, signal) : m.defaultResult;
      if (!signal.aborted || !cancel?.unanswered) reply({ result: result ?? null });
    } catch (error) {
      if (signal.aborted) return cancel?.unanswered ? undefined : reply({ error: { code: -32800, message: "cancelled" } });
      try {
        if (!(error instanceof RPCError)) throw error;
        reply({ error: { code: error.code, message: error.message, data: error.data } });
      } catch (failure) {
        reply({ error: { code: -32603, message: "internal error" } });
        report(failure);
      }
    } finally {
      running.delete(message.id);
    }
  }

  function take(message: any, inexact: globalThis.RangeError | undefined): void {
    if (typeof message?.method !== "string") return takeResponse(message, inexact);
    const notification = message.id === undefined;
    const m = side.receives.find((m) => m.method === message.method && !m.notification === !notification);
    if (message.method === cancel?.method) {
      running.get(cancel?.path.reduce((inner, key) => inner?.[key], message.params))?.abort();
    }
    if (!notification) {
      const call = new globalThis.AbortController();
      running.set(message.id, call);
      inTurn(() => void answer(m, message, inexact, call.signal));
    } else if (m && handlerOf(m)) {
      inTurn(async () => {
        if (inexact) throw inexact;
        notifying = true;
        try {
          await handle(m, message.params, lifetime.signal);
        } finally {
          notifying = false;
        }
      });
    }
  }

  socket.addEventListener("open", () => {
    unsent.forEach((text) => socket.send(text));
    unsent = [];
  });
  socket.addEventListener("message", (event) => {
    try {
      const input = JSON.parse(event.data);
      const inexact = $inexact(event.data);
      (Array.isArray(input) ? input : [input]).forEach((message) => take(message, inexact));
    } catch (error) {
      report(error);
    }
  });
  const closed = new globalThis.Promise<void>((resolve) => {
    const end = () => {
      lifetime.abort(new RPCClosedError());
      running.forEach((call) => call.abort(lifetime.signal.reason));
      pending.forEach((call) => call.reject(lifetime.signal.reason));
      pending.clear();
      resolve();
    };
    socket.addEventListener("close", end);
    socket.addEventListener("error", end);
    if (socket.readyState === 3) end();
  });

  const caller: any = { $close: () => socket.close(), $closed: closed };
  side.sends.forEach((m) => {
    caller[m.name] = m.params
      ? (params: unknown, options?: RPCCallOptions) => send(m, params, options?.signal)
      : (options?: RPCCallOptions) => send(m, undefined, options?.signal);
  });
  return caller;
}
