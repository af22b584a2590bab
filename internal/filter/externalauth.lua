-- Asks the service in its route's context whether a request may pass, as nginx's auth_request does.

local CALL = { timeout_ms = 60000, return_duplicate_headers = true, send_xff = false }
-- The question has no body, and a connection of its own.
local NOT_SENT = { ["content-length"] = true, ["transfer-encoding"] = true, connection = true, upgrade = true, expect = true, te = true }
NOT_SENT["x-xdskit-scope"] = true -- the key of scoped routes, which only the router removes

--- Returns a part of the request, by its name in a template.
---@param handle table Envoy's stream handle
---@param part string
---@return string?
local function part_of(handle, part)
  local headers = handle:headers()
  local kind, name = part:match("^(%S+) ?(.*)$")
  local path, mark, query = headers:get(":path"):match("^([^?]*)(%??)(.*)$")
  if kind == "header" then
    return headers:get(name)
  elseif kind == "param" then
    return ("&" .. query):match("&" .. name .. "=([^&]*)")
  elseif kind == "cookie" then
    return ("; " .. (headers:get("cookie") or "")):match(";%s*" .. name .. "=([^;]*)")
  elseif kind == "host" then
    return (headers:get(":authority"):lower():gsub(":%d+$", ""))
  elseif kind == "client" then
    return handle:streamInfo():downstreamRemoteAddress():match("^%[?(.-)%]?:%d+$")
  elseif kind == "escaped" then
    return (headers:get(":path"):gsub("[^%w%-._~]", function(c) return ("%%%02X"):format(c:byte()) end))
  end
  return ({ path = path, query = query, ["query mark"] = mark })[part]
end

---@param handle table
---@param template string[] text and the names of parts, in turn
---@return string
local function expand(handle, template)
  local text = ""
  for i, item in ipairs(template) do
    text = text .. (i % 2 == 1 and item or part_of(handle, item) or "")
  end
  return text
end

---@param value string|string[]|nil a header of an answer
---@return string[]
local function all(value)
  return type(value) == "table" and value or { value }
end

---@param handle table
---@return table<string, string|string[]> answer its headers
local function ask(handle)
  local question, context = {}, handle:filterContext()
  for name, value in pairs(handle:headers()) do
    if not NOT_SENT[name] and name:sub(1, 1) ~= ":" then
      question[name] = question[name] and question[name] .. (name == "cookie" and "; " or ", ") .. value or value
    end
  end
  for _, header in ipairs(context:get("headers")) do
    local value = expand(handle, header[2])
    question[header[1]] = value ~= "" and value or nil
  end
  return (handle:httpCall(context:get("cluster"), question, "", CALL))
end

---@param handle table
---@return table? refusal the headers to answer with
local function check(handle)
  local metadata = handle:streamInfo():dynamicMetadata()
  local basic = metadata:get("xdskit.auth") or {}
  local excused = basic.passed or (metadata:get("envoy.filters.http.rbac") or {}).shadow_engine_result == "allowed"
  local answer = excused and { [":status"] = "200" } or ask(handle)

  -- Whatever was fetched before the call is no longer valid.
  local headers, context, status = handle:headers(), handle:filterContext(), answer[":status"]
  if answer["set-cookie"] then
    handle:streamInfo():dynamicMetadata():set("xdskit.auth", "cookies", all(answer["set-cookie"]))
  end
  if status:sub(1, 1) == "2" then
    for _, name in ipairs(context:get("vouched")) do
      headers:remove(name)
      for _, value in ipairs(all(answer[name])) do
        headers:add(name, value)
      end
    end
  elseif status == "401" and context:get("sign_in") then
    return { [":status"] = "302", location = expand(handle, context:get("sign_in")) }
  elseif status == "401" then
    return { [":status"] = "401", ["www-authenticate"] = answer["www-authenticate"] or basic.challenge }
  else
    return { [":status"] = status == "403" and "403" or "500" }
  end
end

-- Envoy lets a request through if its script fails.
---@param handle table
function envoy_on_request(handle)
  local ran, refusal = pcall(check, handle)
  if ran and not refusal then
    return
  end
  refusal = ran and refusal or { [":status"] = "500" }
  if refusal.location or handle:filterContext():get("always_set_cookie") then
    refusal["set-cookie"] = (handle:streamInfo():dynamicMetadata():get("xdskit.auth") or {}).cookies
  end
  handle:streamInfo():dynamicMetadata():set("xdskit.auth", "refused", true)
  handle:respond(refusal, "")
end

---@param handle table
function envoy_on_response(handle)
  local auth = handle:streamInfo():dynamicMetadata():get("xdskit.auth") or {}
  if auth.cookies and not auth.refused and (tonumber(handle:headers():get(":status")) < 400 or handle:filterContext():get("always_set_cookie")) then
    for _, cookie in ipairs(auth.cookies) do
      handle:headers():add("set-cookie", cookie)
    end
  end
end
