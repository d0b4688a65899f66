package pi

// The codes of the service layer.
const (
	// CodeServiceNotAllowed is for a service that is not in the target's catalogue.
	CodeServiceNotAllowed Code = "service_not_allowed"
	// CodeServiceNotFound is for a listed singleton that has no provider at present.
	CodeServiceNotFound Code = "service_not_found"
	// CodeServiceModeMismatch is for a singleton used as a keyed service, or the reverse.
	CodeServiceModeMismatch Code = "service_mode_mismatch"
	// CodeServiceInstanceNotFound is for a key that is not live.
	CodeServiceInstanceNotFound Code = "service_instance_not_found"
	// CodeServiceStaleInstance is for a key that is live under another generation.
	CodeServiceStaleInstance Code = "service_stale_instance"
	// CodeServiceMemberNotFound is for a member that the service does not have.
	CodeServiceMemberNotFound Code = "service_member_not_found"
	// CodeServiceMemberMismatch is for a call of a state.
	CodeServiceMemberMismatch Code = "service_member_mismatch"
	// CodeServiceInvalidValue is for an argument that the service refuses.
	CodeServiceInvalidValue Code = "service_invalid_value"
)
