package mcp

import (
	"context"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// heartbeat is far below the minute after which some clients give up on a silent call.
const heartbeat = 2 * time.Second

// reportProgress tells the client of each step, and repeats the latest while that lasts.
func reportProgress(ctx context.Context, req *sdk.CallToolRequest) (report func(step string), stop func()) {
	token := req.Params.GetProgressToken()
	if token == nil {
		return func(string) {}, func() {}
	}
	steps := make(chan string)
	var reporter sync.WaitGroup
	reporter.Go(func() {
		progress := sdk.ProgressNotificationParams{ProgressToken: token, Message: "working"}
		for {
			select {
			case step, isRunning := <-steps:
				if !isRunning {
					return
				}
				progress.Message = step
			case <-time.After(heartbeat):
			}
			progress.Progress++
			_ = req.Session.NotifyProgress(ctx, new(progress)) // the work goes on unheard
		}
	})
	report = func(step string) { steps <- step }
	stop = func() {
		close(steps)
		reporter.Wait()
	}
	return report, stop
}
