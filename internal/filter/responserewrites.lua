-- Edits a response as nginx's proxy_redirect, proxy_cookie_domain and proxy_cookie_path do.

---@param text string
---@param swap string[] what to replace, and by what
---@return string
local function swap_start(text, swap)
  return text:sub(1, #swap[1]) == swap[1] and swap[2] .. text:sub(#swap[1] + 1) or text
end

---@param domain string
---@return string
local function bare(domain)
  return (domain:lower():gsub("^%.", ""))
end

---@param cookie string
---@param domain string[]?
---@param path string[]?
---@return string
local function edit_cookie(cookie, domain, path)
  return (cookie:gsub("(;%s*)(%a+)=([^;]*)", function(separator, name, value)
    if domain and name:lower() == "domain" and bare(value) == bare(domain[1]) then
      value = domain[2]
    elseif path and name:lower() == "path" then
      value = swap_start(value, path)
    end
    return separator .. name .. "=" .. value
  end))
end

---@param handle table Envoy's stream handle
function envoy_on_response(handle)
  local headers, context = handle:headers(), handle:filterContext()
  local location, domain, path = context:get("location"), context:get("domain"), context:get("path")
  if location and headers:get("location") then
    headers:replace("location", swap_start(headers:get("location"), location))
  end
  local delay, url = (headers:get("refresh") or ""):match("^(.-[Uu][Rr][Ll]=)(.*)$")
  if location and url then
    headers:replace("refresh", delay .. swap_start(url, location))
  end
  if not domain and not path then
    return
  end
  -- One by one: get would join them with commas, which their dates hold too.
  local cookies = {}
  for i = 1, headers:getNumValues("set-cookie") do
    cookies[i] = edit_cookie(headers:getAtIndex("set-cookie", i - 1), domain, path)
  end
  headers:remove("set-cookie")
  for _, cookie in ipairs(cookies) do
    headers:add("set-cookie", cookie)
  end
end
