//go:build agents

package agents

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

// A dialect streams a move as one API would. Each says that it took 100 tokens and gave 10.
type dialect func(io.Writer, move)

func dialectOf(path string) dialect {
	switch {
	case strings.HasSuffix(path, "/messages"):
		return anthropicMessages
	case strings.HasSuffix(path, "/responses"):
		return openAIResponses
	case strings.HasSuffix(path, "/chat/completions"):
		return openAIChat
	case strings.HasSuffix(path, ":streamGenerateContent"):
		return gemini
	}
	return nil
}

func asJSON(value any) string {
	data, _ := json.Marshal(value) // it is all strings
	return string(data)
}

// quotedArguments is for the APIs that give JSON within a string.
func (m move) quotedArguments() string { return asJSON(asJSON(m.arguments)) }

func sendEvent(w io.Writer, kind, format string, args ...any) {
	fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", kind, fmt.Sprintf(format, args...))
}

func sendData(w io.Writer, format string, args ...any) {
	fmt.Fprintf(w, "data: "+format+"\n\n", args...)
}

func anthropicMessages(w io.Writer, m move) {
	block, delta, stop := `{"type":"text","text":""}`, fmt.Sprintf(`{"type":"text_delta","text":%q}`, lastWords), "end_turn"
	if m.tool != "" {
		block = fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":{}}`, m.id, m.tool)
		delta = fmt.Sprintf(`{"type":"input_json_delta","partial_json":%s}`, m.quotedArguments())
		stop = "tool_use"
	}
	sendEvent(w, "message_start", `,"message":{"id":"m_%s","type":"message","role":"assistant","model":"claude-sonnet-4-5","content":[],"usage":{"input_tokens":100,"output_tokens":0}}`, m.id)
	sendEvent(w, "content_block_start", `,"index":0,"content_block":%s`, block)
	sendEvent(w, "content_block_delta", `,"index":0,"delta":%s`, delta)
	sendEvent(w, "content_block_stop", `,"index":0`)
	sendEvent(w, "message_delta", `,"delta":{"stop_reason":%q},"usage":{"output_tokens":10}`, stop)
	sendEvent(w, "message_stop", "")
}

func openAIResponses(w io.Writer, m move) {
	item := fmt.Sprintf(`{"type":"message","role":"assistant","content":[{"type":"output_text","text":%q}]}`, lastWords)
	if m.tool != "" {
		item = fmt.Sprintf(`{"type":"function_call","call_id":%q,"name":%q,"arguments":%s}`, m.id, m.tool, m.quotedArguments())
	}
	sendEvent(w, "response.created", `,"response":{"id":"r"}`)
	sendEvent(w, "response.output_item.done", `,"output_index":0,"item":%s`, item)
	sendEvent(w, "response.completed", `,"response":{"id":"r","usage":{"input_tokens":100,"output_tokens":10,"total_tokens":110}}`)
}

func openAIChat(w io.Writer, m move) {
	const head = `"id":"c","object":"chat.completion.chunk","created":1,"model":"scripted"`
	said, finish := fmt.Sprintf(`"content":%q`, lastWords), "stop"
	if m.tool != "" {
		said = fmt.Sprintf(`"tool_calls":[{"index":0,"id":%q,"type":"function","function":{"name":%q,"arguments":%s}}]`, m.id, m.tool, m.quotedArguments())
		finish = "tool_calls"
	}
	sendData(w, `{%s,"choices":[{"index":0,"delta":{"role":"assistant",%s}}]}`, head, said)
	sendData(w, `{%s,"choices":[{"index":0,"delta":{},"finish_reason":%q}],"usage":{"prompt_tokens":100,"completion_tokens":10,"total_tokens":110}}`, head, finish)
	sendData(w, "[DONE]")
}

func gemini(w io.Writer, m move) {
	part := fmt.Sprintf(`{"text":%q}`, lastWords)
	if m.tool != "" {
		part = fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, m.tool, asJSON(m.arguments))
	}
	const used = `{"promptTokenCount":100,"candidatesTokenCount":10,"totalTokenCount":110}`
	sendData(w, `{"candidates":[{"content":{"role":"model","parts":[%s]},"finishReason":"STOP"}],"usageMetadata":%s}`, part, used)
}
