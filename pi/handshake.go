package pi

import (
	"crypto/tls"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/protogen/protogen/generated/piv8"
)

// A handshake is the state of a connection's way to being ready.
type handshake struct {
	timeout *time.Timer

	mu        sync.Mutex // keeps messages in order between the reader and Connect's goroutine
	greeted   bool       // the client's hello has come
	answered  bool       // ours is sent
	early     []piv8.ClientMessage
	earlySize int64
}

// open does what precedes reading, and reports whether the connection may go on.
func (c *Conn) open() bool {
	s := c.server
	c.handshake.timeout = time.AfterFunc(s.settings.HandshakeTimeout, c.timeOut)
	if c.surplus {
		c.refuse(Errorf(CodeOverloaded, "The server has its limit of %d connections", s.settings.MaxConnections))
		return false
	}
	if secure, ok := c.out.conn.(*tls.Conn); ok {
		if err := secure.HandshakeContext(c.ctx); err != nil {
			c.log(slog.LevelInfo, "pi: TLS handshake failed", err)
			c.end(err)
			return false
		}
	}
	if s.config.Authenticate == nil {
		return true
	}
	err := guard(func() (err error) {
		c.identity, err = s.config.Authenticate(c.ctx, c)
		return err
	})
	if _, crashed := errors.AsType[panicError](err); crashed {
		c.refuse(err)
	} else if err != nil {
		failure, ok := public(err)
		if !ok {
			failure = unauthenticated
		}
		c.log(slog.LevelInfo, "pi: refused a connection", err)
		c.refuseAs(failure, err)
	}
	return err == nil
}

func (c *Conn) timeOut() {
	cause := Errorf(CodeInvalidRequest, "The handshake took more than %v", c.server.settings.HandshakeTimeout)
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.ready {
		c.refuseLocked(c.disclose(cause), cause)
	}
}

// receive takes the client's next message, of about size bytes.
func (c *Conn) receive(message piv8.ClientMessage, size int64) {
	h := &c.handshake
	h.mu.Lock()
	defer h.mu.Unlock()
	switch hello, isHello := message.(*piv8.ClientHello); {
	case isHello && h.greeted:
		c.refuse(Errorf(CodeInvalidRequest, "Only the first message may be hello"))
	case h.answered:
		c.dispatch(message, size)
	case h.greeted:
		c.postpone(message)
	case !isHello:
		c.refuse(Errorf(CodeInvalidRequest, "The first message must be hello"))
	case !piv8.IsVersion(hello.Version):
		c.refuse(Errorf(CodeVersion, "This server speaks protocol version %d, not %d", piv8.Version, hello.Version))
	case c.server.config.Connect == nil:
		h.greeted = true
		c.answerHello()
	default:
		h.greeted = true
		c.work.Go(c.connect) // the reader goes on, to notice a client that leaves
	}
}

// postpone keeps a message until the handshake is done.
func (c *Conn) postpone(message piv8.ClientMessage) {
	h, settings := &c.handshake, c.server.settings
	// The message has just been decoded under the same limits, so it can be encoded.
	encoded, _ := piv8.ClientMessageCodec.AppendFrame(nil, message, settings.options...)
	if h.earlySize += int64(len(encoded)); h.earlySize > settings.MaxHandshakeBytes {
		c.refuse(Errorf(CodeOverloaded, "More than %d bytes came during the handshake", settings.MaxHandshakeBytes))
		return
	}
	h.early = append(h.early, message)
}

func (c *Conn) connect() {
	err := guard(func() error {
		handler, release, err := c.server.config.Connect(c.ctx, c)
		if err != nil {
			return err
		}
		if c.release = release; handler != nil {
			c.handler = handler
		}
		return nil
	})
	if err != nil {
		if !errors.Is(err, c.ctx.Err()) {
			c.refuse(err)
		}
		return
	}
	c.handshake.mu.Lock()
	defer c.handshake.mu.Unlock()
	c.answerHello()
}

// answerHello makes the connection ready. c.handshake.mu is held.
func (c *Conn) answerHello() {
	h := &c.handshake
	h.timeout.Stop()
	c.mu.Lock()
	c.ready = true
	if err := c.send(&piv8.ServerHello{ServerID: c.server.ID()}); err != nil {
		c.cut(err)
	}
	c.announce()
	c.mu.Unlock()
	c.out.Flush(true)
	for _, message := range h.early {
		c.dispatch(message, 0) // MaxHandshakeBytes has bounded these
	}
	h.answered, h.early = true, nil
}
