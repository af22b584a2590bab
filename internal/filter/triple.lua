-- Turns a request into a call of the Dubbo method in its route's context: a POST of a JSON array.

local MAX_DEPTH = 64
-- Envoy itself needs these.
local KEPT = { ["x-request-id"] = true, ["x-forwarded-proto"] = true }
-- These would choose another export, or another encoding.
local NEVER_ATTACHED = { "^tri%-", "^grpc%-", "^content%-", "^accept$", "^accept%-encoding$", "^te$", "^expect$", "^upgrade$", "^connection$" }

---@param text string
---@param at integer
---@return integer? after where the JSON string that starts there ends
local function skip_string(text, at)
  if text:sub(at, at) ~= '"' then
    return nil
  end
  repeat
    at = text:find('["\\%z\1-\31]', at + 1)
    if not at or text:sub(at, at) == '"' then
      return at and at + 1
    end
    local after = text:match('^\\["\\/bfnrt]()', at) or text:match("^\\u%x%x%x%x()", at)
    at = after and after - 1
  until not at
end

---@param text string
---@param at integer
---@return integer? after
local function skip_number(text, at)
  at = text:match("^%-?0()", at) or text:match("^%-?[1-9]%d*()", at)
  at = at and (text:match("^%.%d+()", at) or at)
  return at and (text:match("^[eE][+-]?%d+()", at) or at)
end

---@param text string
---@param at integer
---@return integer
local function skip_space(text, at)
  return text:match("^[ \t\r\n]*()", at)
end

--- Returns where the JSON value that starts at some place ends, or nil if there is none.
---@param text string
---@param at integer
---@param depth integer
---@param fields table<string, string>? gets those of an object, with both sides as JSON
---@return integer? after
local function skip_value(text, at, depth, fields)
  local closer = ({ ["{"] = "}", ["["] = "]" })[text:sub(at, at)]
  if not closer then
    return skip_string(text, at) or skip_number(text, at) or text:match("^true()", at) or text:match("^false()", at) or text:match("^null()", at)
  end
  local first = skip_space(text, at + 1)
  if text:sub(first, first) == closer then
    return first + 1
  end
  while depth < MAX_DEPTH do
    local start, key = skip_space(text, at + 1), nil
    if closer == "}" then
      local after = skip_string(text, start)
      key = after and text:sub(start, after - 1)
      start = after and text:match("^[ \t\r\n]*:[ \t\r\n]*()", after)
    end
    local after = start and skip_value(text, start, depth + 1)
    if not after then
      return nil
    end
    if fields and key then
      fields[key] = text:sub(start, after - 1)
    end
    at = skip_space(text, after)
    if text:sub(at, at) ~= "," then
      return text:sub(at, at) == closer and at + 1 or nil
    end
  end
end

---@param text string
---@param fields table<string, string>?
---@return boolean
local function is_one_value(text, fields)
  local after = skip_value(text, skip_space(text, 1), 0, fields)
  return after ~= nil and skip_space(text, after) == #text + 1
end

---@param text string
---@return string
local function quoted(text)
  return '"' .. text:gsub('["\\%z\1-\31]', function(c) return ("\\u%04x"):format(c:byte()) end) .. '"'
end

---@param text string
---@return string
local function unescaped(text)
  return (text:gsub("%%(%x%x)", function(hex) return string.char(tonumber(hex, 16)) end))
end

---@param text string?
---@param form string
---@return string? json nil if the text is not of the form
local function as_json(text, form)
  if not text then
    return "null"
  elseif form == "string" or form == "any" then
    return form == "any" and is_one_value(text) and text or quoted(text)
  elseif form == "boolean" then
    return (text == "true" or text == "false") and text or nil
  end
  return skip_number(text, 1) == #text + 1 and (form == "number" or not text:find("[.eE]")) and text or nil
end

--- Returns the text of an argument outside the body, or nil if it is absent.
---@param headers table
---@param source string
---@param key string
---@return string?
local function text_of(headers, source, key)
  local path, query = headers:get(":path"):match("^([^?]*)%??(.*)$")
  if source == "header" then
    return headers:get(key)
  elseif source == "path" then
    return unescaped(path:match("^" .. ("/[^/]*"):rep(tonumber(key) - 1) .. "/([^/]*)"))
  end
  for pair in query:gsub("%+", " "):gmatch("[^&]+") do
    local name, value = pair:match("^([^=]*)=?(.*)$")
    if unescaped(name) == key then
      return unescaped(value)
    end
  end
end

---@param handle table Envoy's stream handle
---@param body string
---@return string? json
---@return string? fault
local function arguments_of(handle, body)
  local values, fields = {}, {}
  local is_json = is_one_value(body, fields)
  for i, argument in ipairs(handle:filterContext():get("arguments")) do
    local source, key, form = argument[1], argument[2], argument[3]
    if source == "whole body" then
      values[i] = is_json and body or nil
    elseif source == "body" then
      values[i] = (body == "" or is_json and body:find("^%s*{")) and (fields[quoted(key)] or "null") or nil
    else
      values[i] = as_json(text_of(handle:headers(), source, key), form)
    end
    if not values[i] then
      return nil, source:find("body") and "the body is not JSON of the right shape" or "argument " .. i .. " is not a valid " .. form
    end
  end
  return "[" .. table.concat(values, ",") .. "]"
end

---@param headers table
---@param attached string[]
local function keep_attachments(headers, attached)
  local wanted, unwanted = {}, {}
  for _, name in ipairs(attached) do
    wanted[name] = true
  end
  for name in pairs(headers) do
    local stays = name:sub(1, 1) == ":" or KEPT[name] or wanted[name] or wanted["*"]
    for _, pattern in ipairs(NEVER_ATTACHED) do
      stays = stays and not name:find(pattern)
    end
    if not stays then
      unwanted[#unwanted + 1] = name
    end
  end
  for _, name in ipairs(unwanted) do
    headers:remove(name)
  end
end

---@param handle table
---@return string? fault
local function convert(handle)
  if handle:headers():get("upgrade") then -- its body would never end
    return "a call cannot be an upgrade"
  end
  local buffer = handle:body(true)
  local arguments, fault = arguments_of(handle, buffer:getBytes(0, buffer:length()))
  if not arguments then
    return fault
  end
  local headers, context = handle:headers(), handle:filterContext()
  keep_attachments(headers, context:get("attached"))
  headers:replace(":method", "POST")
  headers:replace(":path", context:get("path"))
  headers:replace("content-type", "application/json")
  headers:replace("tri-service-version", context:get("version"))
  if context:get("group") ~= "" then
    headers:replace("tri-service-group", context:get("group"))
  end
  buffer:setBytes(arguments)
end

-- Envoy lets a request through if its script fails.
---@param handle table
function envoy_on_request(handle)
  local ran, fault = pcall(convert, handle)
  if not ran then
    handle:respond({ [":status"] = "500" }, "")
  elseif fault then
    handle:respond({ [":status"] = "400", ["content-type"] = "text/plain" }, fault)
  end
end
