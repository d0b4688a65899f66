package diff

import "context"

func (c comparison) tolerate(_ context.Context, strict []difference) []difference { return strict }
