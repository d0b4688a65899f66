package http_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/protogen/protogen/internal/test/mcptest"
	"github.com/protogen/protogen/interop/http/apis/alertmanager"
	"github.com/protogen/protogen/runtime/rest"
	"github.com/protogen/protogen/runtime/wire"
)

func TestAlertmanager(t *testing.T) {
	var started struct {
		URL string `json:"base_url"`
	}
	equal(t, json.Unmarshal(must(start(t, ".", "bash", "alertmanager.sh").ReadBytes('\n')), &started), nil)
	c, ctx := must(alertmanager.NewClient(started.URL)), t.Context()

	equal(t, must(c.GetStatus(ctx)).VersionInfo.Version, "0.25.0")
	equal(t, c.PostAlerts(ctx, alertmanager.PostableAlerts{{Labels: alertmanager.LabelSet{"alertname": "Disk", "host": "a,b"}}, {Labels: alertmanager.LabelSet{"alertname": "Other"}}}), nil)
	alerts := must(c.GetAlerts(ctx, alertmanager.GetAlertsParams{Filter: wire.Some([]string{`alertname="Disk"`, `host="a,b"`})}))
	equal(t, len(alerts), 1)
	must(c.GetAlertGroups(ctx, alertmanager.GetAlertGroupsParams{}))

	silence := alertmanager.PostableSilence{Matchers: alertmanager.Matchers{{Name: "alertname", Value: "Disk"}}, StartsAt: time.Now(), EndsAt: time.Now().Add(time.Hour), CreatedBy: "test", Comment: "known"}
	id := must(c.PostSilences(ctx, silence)).SilenceID.Value
	equal(t, must(c.GetSilence(ctx, alertmanager.GetSilenceParams{SilenceID: id})).Comment, "known")
	equal(t, c.DeleteSilence(ctx, alertmanager.DeleteSilenceParams{SilenceID: id}), nil)
	silence.EndsAt = silence.StartsAt.Add(-time.Hour)
	_, err := c.PostSilences(ctx, silence)
	if failure, ok := errors.AsType[*rest.Error](err); !ok || failure.Status != 400 || failure.Value == nil {
		t.Errorf("a silence that ends before it starts gives %v", err)
	}

	t.Run("as tools", func(t *testing.T) {
		tools := mcptest.Connect(t, func(server *mcp.Server) { alertmanager.AddTools(server, c) }, nil)
		for _, test := range [][3]string{
			{"postAlerts", `{"body":[{"labels":{"alertname":"Tool"}}]}`, "succeeded"},
			{"getAlerts", `{"filter":["alertname=\"Tool\""]}`, `"labels":{"alertname":"Tool"}`},
			{"getAlertGroups", `{}`, `{"result":[`},
			{"getSilences", `{}`, id},
			{"getReceivers", `{}`, "nowhere"},
			{"getStatus", `{}`, "0.25.0"},
			{"getAlerts", `{"active":"yes"}`, "error: invalid arguments: /active"},
			{"getAlerts", `{"filter":["{"]}`, "error: GET /alerts: 400 Bad Request"},
		} {
			if got := tools.Call(test[0], test[1]); !strings.Contains(got, test[2]) {
				t.Errorf("%s %s gives %s", test[0], test[1], got)
			}
		}
	})
}
