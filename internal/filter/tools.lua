-- Leads every request of a route to Envoy's MCP bridge. That takes only one path, and would
-- pass the others on to the backend. It must not wait for the body: the request would then skip the bridge.

---@param handle table Envoy's stream handle
function envoy_on_request(handle)
  local headers, context = handle:headers(), handle:filterContext()
  -- The bridge never ends its own answer to these.
  if headers:get(":method") ~= "POST" or headers:get("upgrade") then
    handle:respond({ [":status"] = "405", allow = "POST" }, "")
    return
  elseif headers:get("content-length") == "0" then
    handle:respond({ [":status"] = "400" }, "")
    return
  end
  headers:replace(":path", "/mcp")
  if not context:get("keep_authorization") then
    headers:remove("authorization")
  end
  if context:get("authority") ~= "" then
    headers:replace(":authority", context:get("authority"))
  end
  for name, value in pairs(context:get("headers")) do
    headers:replace(name, value)
  end
end
