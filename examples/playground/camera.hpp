// Draws the world in perspective.
#pragma once

#include "canvas.hpp"

#include <glm/gtc/quaternion.hpp>

#include <cmath>
#include <optional>
#include <utility>

/// It looks along its own -z, with +y up.
class Camera {
public:
    Camera(Canvas& canvas, const glm::vec3& position, const glm::quat& orientation)
        : canvas_(canvas), position_(position), unturn_(glm::mat3_cast(glm::conjugate(orientation))) {}

    [[nodiscard]] const glm::vec3& position() const { return position_; }

    /// Where a point is on the canvas, unless it is behind the camera.
    [[nodiscard]] std::optional<glm::vec3> project(const glm::vec3& point) const {
        const glm::vec3 local = to_local(point);
        if (local.z > -closest) return std::nullopt;
        return to_canvas(local);
    }

    /// Whether any of a ball may be in view.
    [[nodiscard]] bool sees(const glm::vec3& center, float radius) const {
        const glm::vec3 local = to_local(center);
        const auto within = [&](float offset, float half_screen) {
            return std::abs(offset) * focal_length + local.z * half_screen <
                   radius * std::hypot(focal_length, half_screen);
        };
        return within(local.x, Canvas::width / 2.0F) && within(local.y, Canvas::height / 2.0F);
    }

    /// A `thwack::outline` sink for 3D shapes.
    [[nodiscard]] auto pen(const Color& color, float thickness = 1.2F) const {
        return [this, color, thickness](const glm::vec3& from, const glm::vec3& to) {
            glm::vec3 front = to_local(from);
            glm::vec3 back = to_local(to);
            if (front.z > back.z) std::swap(front, back);
            if (front.z > -closest) return;
            if (back.z > -closest) back = glm::mix(front, back, (-closest - front.z) / (back.z - front.z));
            canvas_.line(to_canvas(front), to_canvas(back), color, thickness);
        };
    }

    /// A dot whose radius is in pixels.
    void dot(const glm::vec3& point, float radius, const Color& color) const {
        if (const auto spot = project(point)) canvas_.disc(*spot, radius, color);
    }

    void triangle(const glm::vec3& a, const glm::vec3& b, const glm::vec3& c, const Color& color) const {
        const auto first = project(a), second = project(b), third = project(c);
        if (first && second && third) canvas_.triangle(*first, *second, *third, color);
    }

private:
    static constexpr float focal_length = 620; // pixels
    static constexpr float closest = 1;

    [[nodiscard]] glm::vec3 to_local(const glm::vec3& point) const { return unturn_ * (point - position_); }

    static glm::vec3 to_canvas(const glm::vec3& local) {
        const float nearness = -1 / local.z;
        return {Canvas::width / 2.0F + local.x * focal_length * nearness,
                Canvas::height / 2.0F - local.y * focal_length * nearness, nearness};
    }

    Canvas& canvas_;
    glm::vec3 position_;
    glm::mat3 unturn_;
};
