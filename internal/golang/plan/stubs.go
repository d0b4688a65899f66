package plan

import (
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl/reststubs"
)

// An HTTP is the stubs for the operations of an API document.
type HTTP struct {
	// These are the names that the package declares. Those of a side that is not generated are empty.
	Client, NewClient, Handler, Unimplemented, NewServer string
	// API names the variable that holds Server and Schemes.
	API    string
	Server string
	// Schemes and Securities hold those in use, each once.
	Schemes    []Named[*model.Scheme]
	Securities []Named[[]model.Requirement]
	// Operations is sorted by name.
	Operations []*Operation
}

// An Operation is one that the described server answers.
type Operation struct {
	*model.Exchange
	// Name names the method, and Descriptor the variable that describes it to the runtime.
	Name, Descriptor string
	// StreamName names the method that yields the items of Stream. It is Name where the operation has no other answer.
	StreamName string
	// AllName names the method that goes through all pages. It is empty without Paging.
	AllName string
	// Security names one of HTTP.Securities, or is empty.
	Security string
	Doc      Doc

	// Params, Body and Result have the Go types. Each may be nil, and the last two are so for a file.
	Params, Body, Result *Decl
	// OptionalBody is set where the body is in a wire.Optional.
	OptionalBody bool
	// Tables holds the Decl for the schema of each body.
	Tables map[*model.Schema]*Decl
	// StreamKey and StreamParam name the boolean, in the body or among the parameters, that asks for a stream.
	StreamKey, StreamParam string
	Paging                 *Paging
}

// Paging says how the pages of an operation follow each other, and where a page has its items.
type Paging struct {
	reststubs.Paging
	// Path holds the fields that lead from a page to its list, and List is that list's type.
	Path []*Field
	List *Type
}

// An RPC is the stubs for a method table.
type RPC struct {
	// Table has what the stubs pass on as it is.
	Table *model.RPC
	Sides [2]*Side
	// Methods is sorted by name.
	Methods []*RPCMethod
	Errors  []*RPCError
	// Secrets is set where some message may hold a value that must not be logged.
	Secrets bool
}

// A Side is one end of a connection.
type Side struct {
	// Key is the table's word for the side, and Name the stem of the names that the methods of Side give.
	Key, Name string
	// Methods holds those that the side receives, by name.
	Methods []*RPCMethod
	// Cancel is nil where the table has none.
	Cancel *Cancel
}

// Handler names the interface that the side implements.
func (s Side) Handler() string { return s.Name + "Handler" }

// Unimplemented names the type that a handler embeds.
func (s Side) Unimplemented() string { return "Unimplemented" + s.Name }

// Serve names the function that turns a handler into a service.
func (s Side) Serve() string { return "Serve" + s.Name }

// Caller names the type through which the other side calls this one.
func (s Side) Caller() string { return s.Name + "Caller" }

// NewCaller names the caller's constructor.
func (s Side) NewCaller() string { return "New" + s.Caller() }

// Cancel is how one side cancels. Its ID points into the parameters as they travel.
type Cancel struct {
	model.Cancel
	// OtherID points into the array, where the parameters may travel both ways.
	OtherID              string
	Request, ReceiveOnly bool
}

// An RPCMethod is a request or a notification.
type RPCMethod struct {
	Key, Name string
	// Constant names the constant for Key, and Descriptor the variable that describes the method to the runtime.
	Constant, Descriptor string
	Doc                  Doc
	Notification         bool
	// Params and Result have the codecs. Either may be nil.
	Params, Result *Decl
	Errors         []*RPCError
	// Positions is set where the parameters travel as an array, and ByName where they need not.
	Positions []Position
	ByName    bool
	// Scalar is set where the parameters may be a string, a number or a boolean.
	Scalar bool
	// MethodKey is set where the parameters stand beside the envelope's keys, and their schema has the key of the method too.
	MethodKey string
	// CancelKey and TargetKey say where a method that cancels, and the one that it cancels, have their key.
	CancelKey, TargetKey []string

	Source *model.RPCMethod
}

// A Position is a place in an array of parameters.
type Position struct {
	Key string
	// NullIsAbsent is set on an optional parameter that cannot be null.
	NullIsAbsent bool
}

// An RPCError is a failure that methods declare. Those with the same name, code and data share one.
type RPCError struct {
	// Name names the Go type, and Descriptor the variable that describes it to the runtime.
	Name, Descriptor string
	// Data is nil where the error has none.
	Data   *Decl
	Source *model.RPCError
}

// A Service is the stubs for an entry of x-services.
type Service struct {
	ID    string
	Keyed bool
	Doc   Doc
	// Name is the stem of the names that the methods of Service give.
	Name string
	// Bind names the function that turns a server into members.
	Bind string
	// Members is sorted by name.
	Members []*Member

	Label model.Label
}

// Constant names the constant for the id.
func (s Service) Constant() string { return s.Name + "ServiceID" }

// Client names the client's type.
func (s Service) Client() string { return s.Name + "Client" }

// NewClient names the client's constructor.
func (s Service) NewClient() string { return "New" + s.Client() }

// Server names the interface that a server implements.
func (s Service) Server() string { return s.Name + "Server" }

// Register names the function that registers the service.
func (s Service) Register() string { return "Register" + s.Name }

// A Member is a method or a state.
type Member struct {
	Key, Name string
	Doc       Doc
	IsState   bool
	Args      []*Arg
	// Value has the codec for the state or the result. It is nil for a method without one.
	Value *Decl
	// Outline is that of a state, if it has one.
	Outline *Outline

	Label model.Label
}

// An Arg is an argument of a method.
type Arg struct {
	Key, Name   string
	Description string
	Value       *Decl
}

// A Toolset is a function that adds the methods of one handler to an MCP server.
type Toolset struct {
	// Name names the function, and Handler the interface that it takes.
	Name, Handler string
	Tools         []*Tool
}

// A Tool is a request of a method table, or an HTTP operation.
type Tool struct {
	Name, Description string
	// Input and Output are JSON Schemas. Output is empty where there is no result, or its schema is too long.
	Input, Output string
	// ParamsKey, BodyKey and ResultKey are the keys that hold those values, which otherwise are the object itself.
	ParamsKey, BodyKey, ResultKey string
	// One of these is set.
	Method    *RPCMethod
	Operation *Operation

	Source model.Label
}
