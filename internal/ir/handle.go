package ir

// Handle lets a public type lend its protocol to this module alone. A type that embeds a handle
// gains no exported name, and [FormOf] accepts it.
type Handle struct{ protocol *Protocol }

// Handle returns one for the protocol.
func (p *Protocol) Handle() Handle { return Handle{p} }

func (h Handle) lend() *Protocol { return h.protocol }

// FormOf is the protocol behind a handle.
func FormOf(holder interface{ lend() *Protocol }) *Protocol { return holder.lend() }
